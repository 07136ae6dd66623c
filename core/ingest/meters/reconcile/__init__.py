"""Holding what headings propose against the numbers. What they leave open is a question.

columns, adding     one meter's columns: repeats, totals, net values and tariffs
directions, meters  one file's meters: feed-in, repeats, totals, and mains with their sub-meters
identity, twins     which files and stored meters are one meter, and its id
ledger              credit notes against the bills of other files
overlap             one meter's readings from several files, and against the stored ones
proofs              the comparisons that these rest on
"""
