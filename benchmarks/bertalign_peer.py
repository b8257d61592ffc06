"""Times Bertalign. It is run by a Python that has it, which needs 3.12, and so imports nothing of Monalign.

Standard input has a JSON list of pairs of documents, each a list of sentences. The first pair warms it up.
"""

import json
import sys
import time

from bertalign import Bertalign, Encoder


def main() -> None:
    encoder, clocks = Encoder(sys.argv[1], device="cpu"), []
    for documents in json.load(sys.stdin):
        source, target = ("\n".join(" ".join(text.split()) for text in each) for each in documents)
        Bertalign(source, target, is_split=True, model=encoder).align_sents()
        clocks.append((time.perf_counter(), time.process_time()))
    print(json.dumps([last - first for first, last in zip(clocks[0], clocks[-1], strict=True)]))


if __name__ == "__main__":
    main()
