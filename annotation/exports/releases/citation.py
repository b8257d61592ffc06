"""A release's CITATION.cff, in version 1.2.0 of the Citation File Format."""

from importlib.metadata import version

import yaml

from annotation.models import Release


def citation(release: Release) -> str:
    assert release.frozen_at is not None
    names = dict.fromkeys(" ".join(line.split()) for line in release.authors.splitlines() if line.strip())
    fields = {
        "cff-version": "1.2.0",
        "message": "If you use this corpus, please cite it as below, and the sources of its documents too.",
        "type": "dataset",
        "title": release.project.name,
        "version": release.name,
        "date-released": release.frozen_at.date().isoformat(),
        "authors": list(map(_author, names)) or [{"name": f"The makers of {release.project.name}"}],
        "abstract": release.note.replace("\r\n", "\n")
        or f"An aligned corpus, made with Monalign {version('monalign')}.",
    }
    return yaml.safe_dump(fields, allow_unicode=True, sort_keys=False)


def _author(name: str) -> dict[str, str]:
    """Without a comma, nothing says which part is the family's, or whether it is a person at all."""
    family, _comma, given = (part.strip() for part in name.partition(","))
    return {"family-names": family, "given-names": given} if family and given else {"name": name}
