title: Outbreak Signals
author: the Outbreak Signals authors
copyright: "2027"

# The extension below runs each chapter once with papermill and builds from that copy.
execute:
  execute_notebooks: "off"
  stderr_output: remove

parse:
  myst_enable_extensions: [dollarmath]

html:
  home_page_in_navbar: true

sphinx:
  extra_extensions: [helpers.tooling.pages, sphinx.ext.autodoc]
  config:
    include_patterns: ["book/*.md", "chapters/*.ipynb"]
    default_role: literal # `name` in a docstring
    autodoc_mock_imports: [keras, tensorflow]
    autodoc_typehints: none
    html_math_renderer: mathml
    html_show_search_summary: false # summaries cannot be fetched from a local file
    html_title: Outbreak Signals
    myst_heading_anchors: 2
    html_context: {default_mode: auto}
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_render_markdown_format: myst
    nb_ipywidgets_js: {} # the defaults come from a CDN
