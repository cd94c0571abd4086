(define-storyline tale :on-activate (forge fordge))
(define-quest (tale forge) :on-activate (errand)
  (errand :on-activate (ask) :on-complete (rewrd)
    (:interaction ask :interactable smith)
    :conditon T
    :invariant (not (complete-p 'forje))))
(defun helper ())
