# Zensical's settings. make_site.py adds the navigation and writes them to build/manual, where the paths start.
site_name: pocketsim
docs_dir: pages
site_dir: site
extra_css: [docs/site.css]

theme:
  font: false  # the reader's own, so that the site asks no other host for anything
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - navigation.tabs
    - search.highlight

validation:
  invalid_links: true
  invalid_link_anchors: true

markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../..]
          options:
            members_order: source
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_attribute_values: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
