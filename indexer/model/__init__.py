"""The records that everything shares: spans, findings, dataflow and lines.

They know no language, no file and no store.
"""
