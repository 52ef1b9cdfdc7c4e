"""Which table an analysis in the app is about."""

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Name, Number, Settings
from shrinklab.analysis.spec import MOST_SEED
from shrinklab.datasets import BUILTINS, PATTERNS, Simulation, Table, load_builtin, simulate
from shrinklab.datasets.outcome import OutcomeKind

SIMULATED = "simulated"
UPLOAD = "upload"


class Source(Settings):
    shared = True

    data = Choice("The data", [*BUILTINS, SIMULATED, UPLOAD], "diabetes")
    file = Name("Which upload is meant", "a fingerprint")
    file_hint = Name("That upload's name and size, shown to whoever lacks it", "text")

    sim_n = Number("Simulated rows", Simulation.n, 10, 2000)
    sim_p = Number("Simulated features", Simulation.p, 1, 1000)
    sim_nonzero = Number("True features, at most all", Simulation.nonzero, 0, 1000)
    sim_pattern = Choice("Pattern of correlation", PATTERNS, Simulation.pattern)
    sim_corr = Number("Correlation", Simulation.correlation, 0.0, 0.999)
    sim_noise = Number("The noise's standard deviation", Simulation.noise, 0.0, 10.0)
    sim_outcome = Choice("The kind of outcome that is simulated", OutcomeKind)
    sim_seed = Number("The simulator's seed", Simulation.seed, 0, MOST_SEED)

    @property
    def simulation(self) -> Simulation:
        return Simulation(
            n=self.sim_n,
            p=self.sim_p,
            nonzero=min(self.sim_nonzero, self.sim_p),
            pattern=self.sim_pattern,
            correlation=self.sim_corr,
            noise=self.sim_noise,
            seed=self.sim_seed,
            outcome=self.sim_outcome,
        )

    def public_table(self) -> Table:
        """The table, unless it is an upload."""
        if self.data == SIMULATED:
            return cached(simulate, self.simulation)
        return cached(load_builtin, self.data)
