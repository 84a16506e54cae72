import io

import numpy as np
import pytest

from knowledge.storage.models import load_model, models, save_model
from knowledge.storage.repositories import ensure_by_name


def test_models_are_arrays_beside_the_name_of_what_made_them(any_engine):
    with any_engine.begin() as connection:
        owner = ensure_by_name(connection, "example/project").id
        save_model(connection, owner, "labels", "one embedder", {"weights": np.arange(3)})
        assert load_model(connection, owner, "labels", "one embedder")["weights"].tolist() == [0, 1, 2]
        assert load_model(connection, owner, "labels", "another") is None

        pickled = io.BytesIO()
        np.savez(pickled, weights=np.array([{}], object))
        connection.execute(models.update().values(arrays=pickled.getvalue()))
        with pytest.raises(ValueError, match="pickle"):
            load_model(connection, owner, "labels", "one embedder")
        with pytest.raises(ValueError, match="pickle"):
            save_model(connection, owner, "labels", "one embedder", {"weights": np.array([{}], object)})
