name: an included file is spliced in
