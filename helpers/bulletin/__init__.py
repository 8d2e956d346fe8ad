"""The bulletin's input and output files. The chapter `06_your_bulletin` computes its content."""
