name: unknown effects are reported
