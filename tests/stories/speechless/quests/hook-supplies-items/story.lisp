(define-storyline tale :on-activate (forge))
(define-quest (tale forge) :on-activate T
  (dig :condition (<= 3 (item-count 'item:ore))))
