"""The work of job-list.R, in CuPy as written and in JAX under jit, all in doubles.

Prints `peer|name|median ms` for each job whose name matches the argument.
"""
import os
import re
import sys
import time

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import cupy as cp
import cupyx.scipy.linalg
import cupyx.scipy.signal
import cupyx.scipy.special
import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)
PATTERN = sys.argv[1] if len(sys.argv) > 1 else "."


def normal(*shape: int) -> cp.ndarray:
    return cp.random.standard_normal(shape)


def special(m):
    return jax.scipy.special if m is jnp else cupyx.scipy.special


def report(peer: str, name: str, work, per: int = 1) -> None:
    """Times a function of no arguments, after calls that warm up."""

    def once() -> float:
        start = time.perf_counter()
        result = work()
        if peer == "jax":
            jax.block_until_ready(result)
        else:
            cp.cuda.runtime.deviceSynchronize()
        return 1e3 * (time.perf_counter() - start)

    once()
    count = max(min(int(100 / once()), 40), 3)
    times = [once() for _ in range(2 * count)][count:]
    print(f"{peer}|{name}|{np.median(times) / per:.4g}", flush=True)


def job(name: str, data, f, steps: int = 1, n_state: int = 0, on_host=False, peers=("cupy", "jax")):
    """Times `f(module, *data())`. Its first `n_state` arguments are replaced by its results at each
    of `steps`. With `on_host`, those come from the host and all results go there, as R's do."""
    if not re.search(PATTERN, name):
        return
    arrays = data()
    for peer in peers:
        if peer == "jax":
            step, fetch = jax.jit(lambda *a: f(jnp, *a)), jax.device_get
            given = [jnp.from_dlpack(x) if isinstance(x, cp.ndarray) else x for x in arrays]
        else:
            step = lambda *a: f(cp, *[cp.asarray(x) if isinstance(x, np.ndarray) else x for x in a])
            fetch, given = lambda results: [x.get() for x in results], arrays

        def work():
            state = given[:n_state]
            for _ in range(steps):
                results = step(*state, *given[n_state:])
                results = fetch(results) if on_host else results
                state = results[:n_state] if n_state else state
            return results

        report(peer, name, work, steps)
    del arrays, given
    cp.get_default_memory_pool().free_all_blocks()


def logistic(m, b, X, y):
    if m is jnp:
        return jax.value_and_grad(lambda b: (y * (X @ b) - jnp.log1p(jnp.exp(X @ b))).sum())(b)
    eta = X @ b
    return (y * eta - m.log1p(m.exp(eta))).sum(), X.T @ (y - special(m).expit(eta))


def labels(n: int) -> cp.ndarray:
    return (cp.random.rand(n) < 0.5) * 1.0


def improve_mixture(m, t, x):
    def density(mean, sd):
        return m.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * 2.5066282746310002)

    a, b = t[4] * density(t[0], t[2]), (1 - t[4]) * density(t[1], t[3])
    w = a / (a + b)
    n1 = w.sum()
    n2 = len(x) - n1
    m1, m2 = (w * x).sum() / n1, ((1 - w) * x).sum() / n2
    s1, s2 = (w * (x - m1) ** 2).sum() / n1, ((1 - w) * (x - m2) ** 2).sum() / n2
    return m.stack([m1, m2, m.sqrt(s1), m.sqrt(s2), n1 / len(x)])


def heat(m, u):
    new = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4
    if m is jnp:
        return u.at[1:-1, 1:-1].set(new)
    u[1:-1, 1:-1] = new
    return u


def softmax(m, X):
    E = m.exp(X - X.max(1, keepdims=True))
    return E / E.sum(1, keepdims=True)


def t_statistics(m, X):
    A, B = X[:, :500], X[:, 500:]
    return (A.mean(1) - B.mean(1)) / m.sqrt((A.var(1, ddof=1) + B.var(1, ddof=1)) / 500)


def black_scholes(m, S, T):
    d = (m.log(S / 100) + 0.07 * T) / (0.2 * m.sqrt(T))
    return S * special(m).ndtr(d) - 100 * m.exp(-0.05 * T) * special(m).ndtr(d - 0.2 * m.sqrt(T))


def grouped_sum(m, x, group, count: int):
    return jax.ops.segment_sum(x, group, count) if m is jnp else cp.bincount(group, x, count)


def kmeans(m, X, C):
    nearest = ((C * C).sum(1) - 2 * X @ C.T).argmin(1)
    if m is jnp:
        return jax.ops.segment_sum(X, nearest, 100) / jnp.bincount(nearest, length=100)[:, None]
    sums = cp.zeros(C.shape)
    cp.add.at(sums, nearest, X)
    return sums / cp.bincount(nearest, minlength=100)[:, None]


def t_tail(m, x):
    tail = special(m).betainc(3.5, 0.5, 7 / (7 + x * x)) / 2
    return m.where(x > 0, 1 - tail, tail)


def newton(m, b, X, y):
    mu = m.exp(X @ b)
    return (b + m.linalg.solve(X.T @ (X * mu[:, None]), X.T @ (y - mu)),)


def power(m, v, A):
    w = A @ v
    return (w / m.sqrt((w * w).sum()),)


def conjugate(m, b, r, p, X):
    q = X.T @ (X @ p) + 10 * p
    alpha = (r * r).sum() / (p * q).sum()
    s = r - alpha * q
    return b + alpha * p, s, s + (s * s).sum() / (r * r).sum() * p


def draws(m, key, kind: str, n: int):
    """Gives the next key, and `n` normal or uniform numbers."""
    if m is jnp:
        key, own = jax.random.split(key)
        return key, getattr(jax.random, kind)(own, (n,))
    return key, cp.random.standard_normal(n) if kind == "normal" else cp.random.rand(n)


def asian(m, key, sigma):
    def step(k, state):
        key, z = draws(m, state[0], "normal", 10**7)
        s = state[1] * m.exp((0.05 - sigma**2 / 2) / 50 + sigma * (1 / 50) ** 0.5 * z)
        return key, s, state[2] + s

    state = (key, m.full(10**7, 100.0), m.zeros(10**7))
    if m is jnp:
        state = jax.lax.fori_loop(0, 50, step, state)
    else:
        for k in range(50):
            state = step(k, state)
    return (m.maximum(state[2] / 50 - 100, 0).mean() * np.exp(-0.05),)


def metropolis(m, key, x):
    key, z = draws(m, key, "normal", len(x))
    key, u = draws(m, key, "uniform", len(x))
    y = x + 0.8 * z
    accepts = m.log(u) < (y * y - y**4 / 4) - (x * x - x**4 / 4)
    return key, m.where(accepts, y, x), accepts.mean()


def improve_weights(m, weights, L):
    A = L + m.log(weights)
    top = A.max(1, keepdims=True)
    totals = top + m.log(m.exp(A - top).sum(1, keepdims=True))
    return m.exp(A - totals).mean(0), totals.sum()


def row_norms(m, X):
    centred = X - X.mean(0)
    return m.sqrt(((centred / m.sqrt((centred**2).mean(0))) ** 2).sum(1))


def smooth(m, x, y, h):
    K = m.exp(-(((x[:, None] - x) / h) ** 2) / 2)
    return (K * y).sum(1) / K.sum(1)


def adam(m, b, first, second, k, target):
    g = m.tanh(b - target)
    first, second = 0.9 * first + 0.1 * g, 0.999 * second + 0.001 * g * g
    b = b - 0.01 * first / (1 - 0.9**k) / (m.sqrt(second / (1 - 0.999**k)) + 1e-8)
    return b, first, second, k + 1


uniform = cp.random.rand
for e in (4, 6):
    job(f"logistic value and gradient, 1e{e} x 50",
        lambda: [np.random.randn(50) / 10, normal(10**e, 50), labels(10**e)], logistic, 50, on_host=True)
job("descent step, 1e4 x 20", lambda: [cp.zeros(20), normal(10**4, 20), labels(10**4)],
    lambda m, b, X, y: (b + 1e-4 * (X.T @ (y - special(m).expit(X @ b))),), 500, 1)
job("mixture EM step, 1e7", lambda: [cp.array([-1, 1, 1, 1, 0.5]), normal(10**7)], improve_mixture)
job("heat step, 4096^2", lambda: [normal(4096, 4096)], heat)
job("kernel density, 1e5 x 1e5", lambda: [normal(10**5)],
    lambda m, x: m.exp(-((x[:, None] - x) ** 2) / 2).mean(1), peers=("jax",))
job("softmax of rows, 1e6 x 100", lambda: [normal(10**6, 100)], softmax)
job("row t statistics, 1e5 x 1000", lambda: [normal(10**5, 1000)], t_statistics)
job("transpose, 10000^2", lambda: [normal(10**4, 10**4)], lambda m, X: X.T.copy())
for e in (8, 5):
    job(f"sort, 1e{e}", lambda: [uniform(10**e)], lambda m, x: m.sort(x))
job("Black-Scholes, 1e8", lambda: [uniform(10**8) * 100 + 50, uniform(10**8) * 1.9 + 0.1], black_scholes)
job("fused map, 1e8", lambda: [uniform(10**8), uniform(10**8)], lambda m, x, y: m.exp(-(x**2) / 2) * y + 1)
job("fused sum, 1e8", lambda: [uniform(10**8), uniform(10**8)],
    lambda m, x, y: (m.exp(-(x**2) / 2) * y).sum())
job("solve, 30^2", lambda: [normal(30, 30), normal(30)], lambda m, A, b: m.linalg.solve(A, b))
job("Poisson regression step, 1e6 x 50",
    lambda: [cp.zeros(50), normal(10**6, 50), cp.random.poisson(1, 10**6) * 1.0], newton, 10, 1)
job("power iteration, 8192^2", lambda: [cp.ones(8192), abs(normal(8192, 8192))], power, 20, 1)
job("ridge conjugate gradient step, 2e5 x 200",
    lambda: [cp.zeros(200)] + [normal(200)] * 2 + [normal(200000, 200)], conjugate, 10, 3)
job("Sinkhorn step, 8192^2", lambda: [cp.ones(8192), cp.exp(-abs(normal(8192, 8192)))],
    lambda m, v, K: (1 / (K.T @ (1 / (K @ v))),), 20, 1)
job("Asian option, 1e7 paths of 50 steps", lambda: [jax.random.key(1), 0.2], asian, on_host=True)
job("Metropolis step, 1e7 chains", lambda: [jax.random.key(1), normal(10**7)], metropolis, 20, 2)
job("mixture weights step, 1e6 x 20", lambda: [np.full(20, 0.05), normal(10**6, 20)],
    improve_weights, 20, 1, on_host=True)
job("standardised row norms, 1e6 x 100", lambda: [normal(10**6, 100)], row_norms)
job("kernel regression, 3e4 x 3e4", lambda: [uniform(30000), normal(30000), 0.05], smooth)
job("Adam step, 1e7", lambda: [cp.zeros(10**7)] * 3 + [1.0, normal(10**7)], adam, 20, 4)
job("row medians, 1e5 x 1000", lambda: [normal(10**5, 1000)], lambda m, X: m.median(X, 1))
for e in (2, 6):
    job(f"grouped sum, 1e8 in 1e{e}",
        lambda: [uniform(10**8), cp.random.randint(0, 10**e, 10**8, dtype=cp.int32)],
        lambda m, x, group: grouped_sum(m, x, group, 10**e))
job("k-means step, 1e6 x 32, k = 100", lambda: [X := normal(10**6, 32), X[:100].copy()], kmeans)
job("pgamma, 1e7", lambda: [uniform(10**7) * 10], lambda m, x: special(m).gammainc(3.5, x))
job("pt, 1e7", lambda: [normal(10**7)], t_tail)
job("qgamma, 1e7", lambda: [uniform(10**7)], lambda m, p: special(m).gammaincinv(3.5, p), peers=("cupy",))


def model(name: str, data, loss, steps: int, by_hand=None) -> None:
    """Times a loss with its gradient, and alone. CuPy needs the gradient written by hand."""
    both = lambda m, *a: jax.value_and_grad(loss)(*a) if m is jnp else by_hand(m, *a)
    job(f"objective: {name}", data, both, steps, on_host=True, peers=("cupy", "jax") if by_hand else ("jax",))
    job(f"value alone: {name}", data, lambda m, *a: (loss(*a),), steps, on_host=True, peers=("jax",))


def counts_loss(p, X, y):
    size, eta, lgamma = jnp.exp(p[0]), X @ p[1:], jax.scipy.special.gammaln
    total = jnp.log(size + jnp.exp(eta))
    return -(lgamma(y + size) - lgamma(size) - lgamma(y + 1) + size * (p[0] - total) + y * (eta - total)).sum()


def groups_loss(p, y, group):
    density = jax.scipy.stats.norm.logpdf
    return -density(y, p[1:][group]).sum() - density(p[1:], 0, jnp.exp(p[0])).sum()


def process_loss(p, x, y):
    K = jnp.exp(p[0] - ((x[:, None] - x) / jnp.exp(p[1])) ** 2 / 2) + jnp.exp(2 * p[2]) * jnp.eye(len(x))
    root = jnp.linalg.cholesky(K)
    return (jax.scipy.linalg.solve_triangular(root, y, lower=True) ** 2).sum() / 2 + jnp.log(jnp.diag(root)).sum()


for e in (4, 6):
    model(f"logistic, 1e{e} x 50", lambda: [np.random.randn(50) / 10, normal(10**e, 50), labels(10**e)],
          lambda b, X, y: (y * (X @ b) - jnp.log1p(jnp.exp(X @ b))).sum(), 50, logistic)
model("negative binomial, 1e6 x 50",
      lambda: [np.random.randn(51) / 10, normal(10**6, 50), cp.random.poisson(3, 10**6) * 1.0], counts_loss, 20)
model("group effects, 1e6 in 1e4",
      lambda: [np.random.randn(10001) / 10, normal(10**6), cp.random.randint(0, 10**4, 10**6, dtype=cp.int32)],
      groups_loss, 20)
model("network, 1e5 x 100 x 128", lambda: [np.random.randn(101 * 128) / 10, normal(10**5, 100), normal(10**5)],
      lambda p, X, y: ((jnp.tanh(X @ p[:12800].reshape(100, 128)) @ p[12800:] - y) ** 2).mean(), 10)
model("Gaussian process, 4096", lambda: [np.array([0, 0, -1.0]), uniform(4096) * 10, normal(4096)], process_loss, 2)


def solve_triangular(m, *arguments, **options):
    return (jax if m is jnp else cupyx).scipy.linalg.solve_triangular(*arguments, **options)


def process_likelihood(m, x, y):
    root = m.linalg.cholesky(m.exp(-((x[:, None] - x) ** 2) / 2) + 0.1 * m.eye(len(x)))
    return -(solve_triangular(m, root, y, lower=True) ** 2).sum() / 2 - m.log(m.diag(root)).sum()


def least_squares(m, X, y):
    q, r = m.linalg.qr(X)
    return solve_triangular(m, r, q.T @ y)


def gram(rows: int, columns: int) -> cp.ndarray:
    X = normal(rows, columns)
    return X.T @ X


job("product, 4096^2", lambda: [normal(4096, 4096)], lambda m, A: A @ A)
job("Gaussian-process likelihood, 8192", lambda: [uniform(8192) * 10, normal(8192)], process_likelihood)
for n in (8192, 512):
    job(f"solve, {n}^2", lambda: [normal(n, n), normal(n)], lambda m, A, b: m.linalg.solve(A, b))
job("chol, 512^2", lambda: [gram(1024, 512)], lambda m, A: m.linalg.cholesky(A))
job("least squares, 1e6 x 100", lambda: [normal(10**6, 100), normal(10**6)], least_squares, peers=["cupy"])
job("symmetric eigen, 4096^2", lambda: [gram(4096, 4096)], lambda m, A: m.linalg.eigh(A), peers=["cupy"])
job("svd, 2048^2", lambda: [normal(2048, 2048)], lambda m, A: m.linalg.svd(A), peers=["cupy"])
for n in (8, 32):
    job(f"1e5 solves of {n}^2", lambda: [normal(10**5, n, n), normal(10**5, n, 1)], lambda m, A, b: m.linalg.solve(A, b))
if re.search(PATTERN, "10 neighbours, 1e5 x 50"):
    import torch

    points = torch.randn(10**5, 50, dtype=torch.float64, device="cuda")
    report("torch", "10 neighbours, 1e5 x 50",
           lambda: [torch.cdist(part, points).topk(10, largest=False) for part in points.split(5000)])


def correlations(m, x):
    """The quickest way that CuPy has: by transforms of a padded series."""
    spectrum = m.fft.rfft(x - x.mean(), 2**27)
    sums = m.fft.irfft(spectrum * spectrum.conj())[:81]
    return (sums / sums[0]).get()


# Real input is timed against the peers' transform of complex numbers, which gives the same result.
for kind in ("complex", "real"):
    job(f"fft, 2^24, {kind}", lambda: [normal(2**24) + 0j], lambda m, x: m.fft.fft(x))
    job(f"fft, 4096^2, {kind}", lambda: [normal(4096, 4096) + 0j], lambda m, x: m.fft.fft2(x), peers=["cupy"])
    for name, shape in {"fft, 10000019": [10000019], "fft, 1e7": [10**7], "1e5 ffts of 1024": [10**5, 1024]}.items():
        job(f"{name}, {kind}", lambda: [normal(*shape) + 0j], lambda m, x: m.fft.fft(x), peers=["cupy"])
job("periodograms, 1e3 of 65536", lambda: [normal(1000, 65536), uniform(65536)], lambda m, X, w: m.abs(m.fft.fft(X * w)) ** 2)
job("filter of 31 taps, 1e8", lambda: [normal(10**8), normal(31)], lambda m, x, w: m.convolve(x, w, "same"), peers=["cupy"])
job("filter of 4001 taps, 1e8", lambda: [normal(10**8), normal(4001)],
    lambda m, x, w: cupyx.scipy.signal.oaconvolve(x, w, "same"), peers=["cupy"])
job("autoregression of order 2, 1e8", lambda: [normal(10**8), cp.ones(1), cp.array([1, -0.5, -0.3])],
    lambda m, x, b, a: cupyx.scipy.signal.lfilter(b, a, x), peers=["cupy"])
job("acf to lag 80, 1e8", lambda: [normal(10**8)], correlations, peers=["cupy"])
