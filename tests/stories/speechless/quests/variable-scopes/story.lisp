(define-storyline tale :variables ((n 1)) :on-activate (a b))
(define-quest (tale a) :variables ((n 10)) :on-activate T
  (one :on-activate T (:action go (incf n) (setf (var 'fresh) (var-of 'two 'n))))
  (two :variables ((n 100)) :on-activate T (:action go (incf n 2))))
(define-quest (tale b) :on-activate T
  (one :on-activate T (:action go (incf n 3))))
