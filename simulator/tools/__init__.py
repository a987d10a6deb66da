"""The tools that play a game or a recording: the audit, codegen, the monkey, the trace and video."""
