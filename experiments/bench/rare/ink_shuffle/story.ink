VAR aces = 0
{shuffle:
- ~ aces++
- Two.
- Three.
- Four.
- Five.
- Six.
}
{shuffle:
- ~ aces++
- Two.
- Three.
- Four.
- Five.
- Six.
}
{shuffle:
- ~ aces++
- Two.
- Three.
- Four.
- Five.
- Six.
}
{shuffle:
- ~ aces++
- Two.
- Three.
- Four.
- Five.
- Six.
}
{shuffle:
- ~ aces++
- Two.
- Three.
- Four.
- Five.
- Six.
}
{shuffle:
- ~ aces++
- Two.
- Three.
- Four.
- Five.
- Six.
}
{shuffle:
- ~ aces++
- Two.
- Three.
- Four.
- Five.
- Six.
}
{shuffle:
- ~ aces++
- Two.
- Three.
- Four.
- Five.
- Six.
}
{aces == 8: -> prize}
-> END

=== prize ===
At last.
-> END
