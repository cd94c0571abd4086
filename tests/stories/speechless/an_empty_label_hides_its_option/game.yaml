name: an empty label hides its option
