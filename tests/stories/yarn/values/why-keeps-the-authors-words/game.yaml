start: Start
# run: why results.h5 Shop
# expect text: It needs "luck > 0.3", which never held
# expect text: raises luck by 0.1
# run: why results.h5 Inn
# expect text: round($luck * 3) > 2
