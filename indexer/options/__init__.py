"""What a run is told, and how its index records that for the runs that follow.

It knows no language, and reads no index.
"""
