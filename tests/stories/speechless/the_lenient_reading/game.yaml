name: the lenient reading
