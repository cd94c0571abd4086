# The first two strategies count no views, so the third starts level.
yarn: {saliency: $mode}
# expect line: Plain 1.
# expect line: Keen 2.
# expect line: Keen 3.
# expect line: Plain 4.
