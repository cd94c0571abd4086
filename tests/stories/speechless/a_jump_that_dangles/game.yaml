name: a jump that dangles
