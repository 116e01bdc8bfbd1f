"""Works out records and their fields, only as far as they are needed.

It knows nothing of the C++ that is generated from them.
"""
