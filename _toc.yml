format: jb-book
root: book/welcome
parts:
  - caption: Foundations
    chapters:
      - file: chapters/00_judging_warnings
        title: 0. How do you judge a warning?
  - caption: Five studies
    chapters:
      - file: chapters/01_search_alarms
        title: 1. Can searches warn of a wave?
      - file: chapters/02_flu_fusion
        title: 2. Do weather and tweets help to forecast flu?
      - file: chapters/03_india_climate
        title: 3. What is an R² of 0.95 worth?
      - file: chapters/04_headline_attention
        title: 4. Can a headline reveal a disease that has no name?
      - file: chapters/05_dengue_summaries
        title: 5. Which sentences count the cases?
  - caption: Putting it together
    chapters:
      - file: chapters/06_your_bulletin
        title: 6. What do your own files say this week?
      - file: chapters/07_scoreboard
        title: 7. What held up?
      - file: book/ethics
  - caption: Using the book
    chapters:
      - file: book/setup
      - file: book/teaching
      - file: book/your_bulletin
      - file: book/your_files
      - file: book/your_headlines
      - file: book/your_reports
      - file: book/troubleshooting
  - caption: Reference
    chapters:
      - file: book/glossary
      - file: book/data
      - file: book/api
      - file: book/references
