"""The book's data sets.

`registry` lists the public files and `downloads` fetches them. `real` parses them into tables, and
`practice` simulates tables of the same shape under the same function names.
"""
