name: jumps enter any block
