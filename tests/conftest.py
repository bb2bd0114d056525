from hypothesis import HealthCheck, settings

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "seeded", derandomize=True, max_examples=20, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
