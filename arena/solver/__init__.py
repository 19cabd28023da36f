"""The best possible strategy, by branch and bound.

Read it from the top: `schedule` decides what to search for, `goal` is the position to solve,
`stages` and `pieces` take it step by step, `engine` runs a search on every core, and `search` is
the recursion, with `shortlist`, `parts`, `survey`, `recall`, `bounds`, `standard_form` and `table`
below it. `tabled` has their inner loops for rules whose answers are looked up, and `hard_mode` says
which guesses are legal there. `costs` and `priced_survey` have the bounds for secrets with weights
and moves with prices.
"""
