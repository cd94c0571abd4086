assumptions:
  (complete-p 'mill): 0.3
  (active-p 'mill): false
  (complete-p (find-task 'a 'dig)): false
