(define-storyline tale :on-activate (inn))
(define-quest (tale inn) :on-activate T
  (chat :on-activate T (:interaction ale :interactable host "| Brown.")))
