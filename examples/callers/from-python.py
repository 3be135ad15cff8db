# mgc lib stats.mg && python3 from-python.py
import numpy as np

import stats

points = np.array([[1.0, 3], [2, 5], [3, 7], [4, 11]])
print(f"covariance {stats.covariance(points)[0, 1]:.3f}")

slope, intercept, miss = stats.fit(points[:, 0], points[:, 1])
print(f"slope {slope:.3f}")

try:
    stats.fit(points[:, 0], points[:3, 1])
except ValueError as error:
    print("refused:", error)
