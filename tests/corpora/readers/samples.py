"""Invented prose, and small files made of it."""

import io
import zipfile

import openpyxl

from corpora.readers import Limits, ReadOptions, SourceFile, read

PARAGRAPHS = [
    "The river rose two metres overnight, and the town council met at dawn in the café by the "
    "old mill to decide on a well-planned evacuation of the lower streets.",
    "“Nobody was hurt,” said the mayor, Renée Dubois. She put the damage at €1,200,000, and said "
    "that the bridge would stay closed until Friday at the earliest.",
    "Farmers upstream said that the water came faster than in any spring that they could remember, "
    "and that they had lost most of this year’s hay.",
]
PROSE = "\n\n".join(PARAGRAPHS) + "\n"


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def reading(files, limits=None, **options):
    pairs = files.items() if isinstance(files, dict) else files
    sources = [SourceFile(path, as_bytes(content)) for path, content in pairs]
    return read(sources, ReadOptions(**options), limits or Limits())


def only_document(path, content, **options):
    result = reading({path: content}, **options)
    assert result.skipped == []
    (document,) = result.documents
    return document


def texts(path, content, **options):
    result = reading({path: content}, **options)
    assert result.skipped == []
    return [text for document in result.documents for text in document.segment_texts()]


def cause(path, content, limits=None, **options):
    result = reading({path: content}, limits, **options)
    assert result.documents == []
    (skipped,) = result.skipped
    return skipped.cause


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


def pdf(*pages, meanings=None):
    """Each page is a list of (height, text), in which a tab indents; an empty page has no text layer.

    `meanings` gives, for letters of other scripts, the Latin sign that stands for each in the text.
    """
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding"
        f"/ToUnicode {4 + 2 * len(pages)} 0 R>>",
    ]
    for n, lines in enumerate(pages):
        stream = "".join(
            f"BT /F 10 Tf {72 + 20 * str(text).count(chr(9))} {height} Td ({str(text).strip()}) Tj ET\n"
            for height, text in lines
        )
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]"
            f"/Resources<</Font<</F 3 0 R>>>>/Contents {5 + 2 * n} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    codes = [f"<{ord(sign):02X}> <{ord(letter):04X}>" for letter, sign in (meanings or {}).items()]
    mapping = f"{len(codes)} beginbfchar {' '.join(codes)} endbfchar"
    objects.append(f"<</Length {len(mapping)}>>\nstream\n{mapping}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + trailer).encode("cp1252")
