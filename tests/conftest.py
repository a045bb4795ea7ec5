import signal

from hypothesis import HealthCheck, settings

# The same examples on every run, however slow the machine or the first compilation.
settings.register_profile(
    "saddle",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=20,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("saddle")

# A shell makes background jobs ignore Ctrl-C, and the tests of interrupts need it.
signal.signal(signal.SIGINT, signal.default_int_handler)
