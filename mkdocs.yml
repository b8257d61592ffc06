site_name: Monalign
site_description: Turn documents on one subject into a corpus of aligned passages that people have verified.
site_dir: build/manual
strict: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

exclude_docs: |
  __pycache__/
  /generate.py
  /screenshots.py

theme:
  name: readthedocs
  # It would come from a CDN.
  highlightjs: false
extra_css: [manual.css]

markdown_extensions:
  - toc: {permalink: true}
  # The examples of TSV have tabs.
  - pymdownx.superfences: {preserve_tabs: true}

nav:
  - index.md
  - tutorial.md
  - Guides:
      - guides/one-event.md
      - guides/rewrites.md
      - guides/reuse.md
      - guides/large-corpus.md
      - guides/judging.md
      - guides/summaries.md
      - guides/server.md
  - Reference:
      - reference/glossary.md
      - Bringing data in:
          - reference/inputs.md
          - reference/languages.md
          - reference/importing.md
          - reference/own-model.md
      - Working in a project:
          - reference/judging.md
          - reference/side-by-side.md
          - reference/screening.md
          - reference/team.md
          - reference/groups.md
          - reference/review.md
          - reference/automatic.md
          - reference/checks.md
      - Methods:
          - reference/ranking.md
          - reference/aligning.md
          - reference/recall.md
          - reference/agreement.md
          - reference/summaries.md
      - Taking results out:
          - reference/exports.md
          - reference/releases.md
          - reference/project-file.md
      - Scripts and notebooks:
          - reference/commands.md
          - reference/python.md
          - reference/api.md
      - The server:
          - reference/deployment.md
          - reference/accounts.md
          - reference/backup.md
          - reference/settings.md
          - reference/limits.md
          - reference/accessibility.md
      - Changing Monalign:
          - reference/architecture.md
          - reference/development.md
      - reference/measurements.md
