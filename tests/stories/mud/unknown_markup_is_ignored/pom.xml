<project><unclosed></project>
