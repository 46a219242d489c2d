"""A support vector machine with the second-order polynomial kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfdisc.learners.rows import Encoding, Floats, Row, softmax


@dataclass(frozen=True)
class KernelSvm:
    """One machine for each class against the rest, over shared support vectors in CSR form.

    The encoding's bias column is the kernel's constant: k(x, y) = (x.y + 1)^2.
    """

    classes: list[str]
    encoding: Encoding
    values: Floats
    columns: NDArray[np.int32]
    starts: NDArray[np.int32]
    width: int
    coefficients: Floats
    intercepts: Floats

    @cached_property
    def _support(self) -> Any:
        from scipy import sparse

        shape = (len(self.starts) - 1, self.width)
        return sparse.csr_matrix((self.values, self.columns, self.starts), shape=shape).T.tocsr()

    def predict_proba(self, rows: Sequence[Row]) -> Floats:
        """Squash the margins. These order the classes, but are not calibrated."""
        products = (self.encoding.matrix(rows) @ self._support).toarray()
        margins = products**2 @ self.coefficients + self.intercepts
        return softmax(np.hstack([-margins, margins]) if len(self.classes) == 2 else margins)

    def explain(self, row: Row, label: str) -> str:
        return self.describe(1)[0]

    def describe(self, limit: int) -> list[str]:
        return [f"a kernel sum over {len(self.coefficients):,} support vectors"]


def fit_kernel_svm(
    rows: Sequence[Row], labels: Sequence[str], *, c: float = 1.0, min_count: int = 2
) -> KernelSvm:
    from sklearn.svm import SVC

    encoding = Encoding.fit(rows, min_count)
    matrix = encoding.matrix(rows)
    classes = sorted(set(labels))
    machines = [
        SVC(C=c, kernel="poly", degree=2, gamma=1, cache_size=600).fit(
            matrix, np.array(labels) == label
        )
        for label in (classes[1:] if len(classes) == 2 else classes)
    ]
    coefficients = np.zeros((len(rows), len(machines)), np.float32)
    for number, machine in enumerate(machines):
        coefficients[machine.support_, number] = machine.dual_coef_.toarray()[0]
    used = coefficients.any(axis=1)
    support = matrix[used]
    intercepts = np.array([machine.intercept_[0] for machine in machines], np.float32)
    return KernelSvm(
        classes,
        encoding,
        support.data,
        support.indices,
        support.indptr,
        matrix.shape[1],
        coefficients[used],
        intercepts,
    )
