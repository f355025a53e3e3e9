"""Content: value types, limits, policy, detection, masking, painting and the artifact. Starts no process."""
