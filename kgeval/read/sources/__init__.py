"""Turn source files into text: PDF, HTML, DOCX, and tables of documents."""
