"""Holding what headings propose against the numbers. What they leave open is a question.

columns   one meter's columns: repeats, totals, net values and tariffs
meters    one file's meters: directions, repeats, totals, and mains with their sub-meters
identity  which files and stored meters are one meter, and its id
overlap   one meter's readings from several files, and against the stored ones
"""
