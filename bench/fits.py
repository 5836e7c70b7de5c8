"""The fits of fits.R, by JAX's BFGS under vmap and jit, in doubles. Prints `name median seconds`."""
import os
import sys
import time

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import jax
import jax.numpy as jnp
import jax.scipy.optimize
import jax.scipy.stats as stats
import numpy as np

jax.config.update("jax_enable_x64", True)
COUNT, ROUNDS = int(sys.argv[1]), int(sys.argv[2])
RANDOM = np.random.default_rng(1)


def report(name: str, data: np.ndarray, log_density) -> None:
    """Times the fits of a model to each row of `data`, after a call that compiles them."""

    def fit(x: jax.Array) -> jax.Array:
        loss = lambda p: -jnp.sum(log_density(x, p))
        return jax.scipy.optimize.minimize(loss, jnp.zeros(2), method="BFGS").x

    fits, rows = jax.jit(jax.vmap(fit)), jnp.asarray(data)
    times = []
    for _ in range(ROUNDS + 1):
        start = time.perf_counter()
        fits(rows).block_until_ready()
        times.append(time.perf_counter() - start)
    print(name, np.median(times[1:]))


report("normal", RANDOM.normal(1, 2, (COUNT, 100)), lambda x, p: stats.norm.logpdf(x, p[0], jnp.exp(p[1])))
report(
    "gamma",
    RANDOM.gamma(3, 0.5, (COUNT, 100)),
    lambda x, p: stats.gamma.logpdf(x, jnp.exp(p[0]), scale=jnp.exp(-p[1])),
)
