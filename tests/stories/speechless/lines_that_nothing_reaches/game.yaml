name: lines that nothing reaches
