EXTERNAL ask()
~ ask()
Done.
-> END
