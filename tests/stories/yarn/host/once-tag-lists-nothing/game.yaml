calendar: {turns: 2}
scenes: {Baker: {}, Smith: {}}
host: {once: "#loud"}
