name: quay
# The scenes that the routes share, and the tunnel that one takes, are passed over.
# expect outcomes[epilogue.roll].games / games ~ 3/4
# expect endings_by_way.length = 2
# expect endings_by_way[0].by_way_of = "pass"
# expect endings_by_way[0].share ~ 1/2
# expect endings_by_way[1].by_way_of = "storm"
# expect endings_by_way[1].share ~ 1/4
# run: show results.h5
# expect text: Endings that routes share
# expect text: storm
