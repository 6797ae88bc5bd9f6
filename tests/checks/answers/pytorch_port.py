from sample_answers import RIGHT, function

standardise = function("standardise(X_train, X_test)")
vote = function("vote(W, b, X)")

NET, STEP = "X @ self.w_ + self.b_", "torch.where(z >= 0, 1, 0)"
UPDATE = "self.eta * (target - self.predict(xi))"
STATISTICS = "mean, std = X_train.mean(axis=0), X_train.std(axis=0)"

STILL_RIGHT = {}

ANSWERS = {
    "standardise": [
        (
            RIGHT,
            standardise(
                STATISTICS,
                "return [torch.tensor((X - mean) / std).float() for X in (X_train, X_test)]",
            ),
        ),
        (RIGHT, ("correction=0", "unbiased=False")),
        (
            "not_a_tensor",
            standardise(STATISTICS, "return (X_train - mean) / std, (X_test - mean) / std"),
        ),
        ("wrong_dtype", (", dtype=torch.float32", "")),
        ("sample_deviation", (", correction=0", "")),
        ("axis_missing", ("mean(dim=0)", "mean()")),
        (
            "axis_missing+sample_deviation+wrong_dtype",
            (", dtype=torch.float32", "", ", correction=0", "", "mean(dim=0)", "mean()"),
        ),
        ("test_set_statistics", ("(X_test - mean)", "(X_test - X_test.mean(0))")),
        ("wrong_shape", ("(X_test - mean) / std", "((X_test - mean) / std).squeeze()")),
        ("every_deviation_changed", ("correction=0)", "correction=0) + 1e-5")),
        ("numpy_method", ("correction=0", "ddof=0")),
        (
            RIGHT,
            standardise(
                "a, c = (torch.from_numpy(X_train), torch.from_numpy(X_test))",
                "s, m = torch.std_mean(a, 0, correction=0)",
                "return (((a - m) / s).to(torch.float32), ((c - m) / s).type(torch.float))",
            ),
        ),
        (
            "wrong_axis",
            standardise(
                "a, c = (torch.tensor(X_train).float(), torch.tensor(X_test).float())",
                "m, s = (a.mean(1), a.std(1, correction=0))",
                "return ((a - m) / s, (c - m) / s)",
            ),
        ),
        (
            "not_a_dtype",
            standardise("a = torch.as_tensor(X_train, dtype=np.float32)", "return (a, a)"),
        ),
        (
            "test_set_statistics+sample_deviation",
            standardise(
                "a, c = (torch.tensor(X_train).float(), torch.tensor(X_test).float())",
                "return ((a - a.mean(0)) / a.std(0), (c - c.mean(0)) / c.std(0))",
            ),
        ),
        (
            "same_set_twice",
            standardise(
                "a, c = (torch.tensor(X_train).float(), torch.tensor(X_train).float())",
                "m, s = (a.mean(0), a.std(0, correction=0))",
                "return ((a - m) / s, (c - m) / s)",
            ),
        ),
        ("not_converted", standardise("m = X_train.mean(dim=0)", "return (m, m)")),
        (
            "mean_of_integers",
            standardise(
                "a, c = (torch.tensor(X_train).long(), torch.tensor(X_test).long())",
                "m, s = (a.mean(0), a.std(0))",
                "return ((a - m) / s, (c - m) / s)",
            ),
        ),
        (
            "variance_for_deviation",
            standardise(
                "a, c = (torch.tensor(X_train).float(), torch.tensor(X_test).float())",
                "m, s = (a.mean(0), a.var(0, correction=0))",
                "return ((a - m) / s, (c - m) / s)",
            ),
        ),
        (
            "statistics_from_all_rows",
            standardise(
                "a, c = (torch.tensor(X_train).float(), torch.tensor(X_test).float())",
                "z = torch.cat([a, c])",
                "m, s = (z.mean(0), z.std(0, correction=0))",
                "return ((a - m) / s, (c - m) / s)",
            ),
        ),
    ],
    "net-input": [
        (RIGHT, (NET, "torch.matmul(X, self.w_) + self.b_")),
        (RIGHT, (NET, "(X * self.w_).sum(dim=-1) + self.b_")),
        ("dot_takes_vectors", (NET, "torch.dot(X, self.w_) + self.b_")),
        ("needs_matrices", (NET, "torch.mm(X, self.w_) + self.b_")),
        ("dtype_mismatch", (NET, "X.float() @ self.w_ + self.b_")),
        ("dtype_mismatch", (NET, "X.double() @ self.w_ + self.b_")),
        ("numpy_on_tensors", (NET, f"({NET}).numpy()")),
        ("bias_left_out", (NET, "X @ self.w_")),
        ("not_summed", (NET, "X * self.w_ + self.b_")),
        ("blank_left_empty", (NET, "...")),
        (RIGHT, (NET, "torch.inner(X, self.w_).add(self.b_)")),
        ("numpy_on_tensors", (NET, "np.dot(X, self.w_) + self.b_")),
        ("precision_lost", (NET, "X.float() @ self.w_.float() + self.b_")),
        ("dtype_changed", (NET, "X.double() @ self.w_.double() + self.b_")),
        ("not_a_tensor", (NET, f"({NET}).tolist()")),
    ],
    "predict": [
        (RIGHT, (STEP, "(z >= 0).float()")),
        (RIGHT, (STEP, "torch.heaviside(z, torch.ones_like(z))")),
        ("strict_threshold", (STEP, "(z > 0).int()")),
        ("strict_threshold", (STEP, "(z > 0).to(z.dtype)", "(target -", "(int(target) -")),
        ("pm1_labels", (STEP, "torch.sign(z)")),
        ("scalar_only_predict", (STEP, "1 if z >= 0 else 0")),
        ("numpy_on_tensors", (STEP, "np.where(z >= 0, 1, 0)")),
        ("numpy_method", (STEP, "(z >= 0).astype(int)")),
        (RIGHT, (STEP, "z.ge(0).long()")),
        ("not_converted", (STEP, "torch.heaviside(z, 1)")),
        ("condition_missing", (STEP, "torch.where(z, 1, 0)")),
        ("numpy_on_tensors", (STEP, "torch.tensor(np.where(z >= 0, 1, 0))")),
    ],
    "update": [
        (RIGHT, (UPDATE, f"({UPDATE}).item()")),
        (RIGHT, (STEP, "z >= 0", "self.predict(xi)", "self.predict(xi).int()")),
        (RIGHT, ("self.w_ += update * xi", "self.w_ = self.w_ + update * xi")),
        ("bool_arithmetic", (STEP, "z >= 0")),
        ("sign_flipped", (UPDATE, "self.eta * (self.predict(xi) - target)")),
        ("eta_hard_coded", ("self.eta * (", "0.1 * (")),
        ("net_input_for_prediction", ("self.predict(xi)", "self.net_input(xi)")),
        ("overwrites_instead_of_adding_in_bias", ("self.b_ +=", "self.b_ =")),
        ("dot_takes_vectors", ("update * xi", "torch.dot(update, xi)")),
        ("dtype_mismatch", ("self.w_ += update * xi", "self.w_ = self.w_ + update * xi.double()")),
        ("blank_left_empty", (UPDATE, "...")),
        (RIGHT, (UPDATE, "self.eta * (int(target) - int(self.predict(xi)))")),
        ("update_is_a_vector", (UPDATE, "self.eta * (y - self.predict(xi))")),
        ("bias_is_a_vector", ("self.b_ += update", "self.b_ += update * xi")),
        ("whole_table_in_weights", ("self.w_ += update * xi", "self.w_ += update * X")),
        ("precision_lost", ("update * xi", "update * xi.float()")),
        ("numpy_on_tensors", ("update * xi", "update.item() * xi.numpy()")),
        ("result_discarded", ("self.w_ +=", "self.w_ +", "self.b_ +=", "self.b_ +")),
        ("precision_lost", (UPDATE, "self.eta * target - self.eta * self.predict(xi)")),
        ("precision_lost", (UPDATE, "self.eta * (target - self.predict(xi)).float()")),
        ("update_is_a_vector", (UPDATE, f"{UPDATE} * xi")),
    ],
    "vote": [
        (RIGHT, vote("return (W @ X.T + b[:, None] >= 0).sum(0) * 2 >= len(W)")),
        (
            RIGHT,
            vote("return torch.tensor([int((W @ x + b >= 0).sum() >= len(b) / 2) for x in X])"),
        ),
        ("tied_vote", (">= 0.5", "> 0.5")),
        ("strict_threshold", (">= 0,", "> 0,")),
        ("wrong_axis", ("dim=1", "dim=0")),
        ("axis_missing", ("dim=1", "")),
        ("not_transposed", ("W.T", "W")),
        ("bias_left_out", (" + b", "")),
        ("bias_on_wrong_axis", ("X @ W.T", "W @ X.T", "dim=1", "dim=0")),
        ("mean_of_integers", ("1.0, 0.0", "1, 0")),
        ("one_vote_enough", (".mean", ".sum")),
        ("net_inputs_pooled", vote("return (X @ W.T + b).mean(dim=1) >= 0")),
        ("half_rounded_down", vote("return (X @ W.T + b >= 0).sum(dim=1) >= len(W) // 2")),
        ("not_a_tensor", vote("return [int((W @ x + b >= 0).sum() >= len(b) / 2) for x in X]")),
        (RIGHT, vote("return torch.where(X @ W.T + b < 0, -1, 1).sum(1) >= 0")),
        ("sign_at_tie", vote("return torch.sign(X @ W.T + b).sum(1) >= 0")),
        (None, vote("return torch.sign(X @ W.T + b + 0.001).sum(1) >= 0")),
        (None, (">= 0.5", "> 0.49")),
        (None, ("W.T", "(W if len(W) == X.shape[1] else W.T)")),
        ("axis_lost", (", 1, 0)", ", 1, 0).squeeze()")),
        ("values_and_indices", vote("p = (X @ W.T + b >= 0).float()", "return torch.mode(p, 1)")),
        (
            "wrong_shape",
            vote("p = (X @ W.T + b >= 0).float()", "return (p.mean(1, keepdim=True) >= 0.5).int()"),
        ),
        (
            "half_of_wrong_total",
            vote("p = (X @ W.T + b >= 0).float()", "return (p.sum(1) >= len(p) / 2).int()"),
        ),
        (
            "array_as_condition",
            vote("p = (X @ W.T + b >= 0).float()", "return 1 if p.mean(1) >= 0.5 else 0"),
        ),
        ("positions_for_labels", vote("return (X @ W.T + b).argmax(1)")),
        ("bool_arithmetic", vote("return (X @ W.T + b >= 0).mean(1) >= 0.5")),
        ("all_votes_needed", vote("p = (X @ W.T + b >= 0).float()", "return p.mean(1).int()")),
        (
            "always_one",
            vote("p = (X @ W.T + b >= 0).float()", "return torch.where(p.mean(1) >= 0, 1, 0)"),
        ),
        ("strict_threshold+tied_vote", vote("return (X @ W.T + b > 0).float().mean(1) > 0.5")),
        ("always_zero", vote("p = (X @ W.T + b >= 0).float()", "return p.mean(1) > 1")),
        ("one_voter", vote("p = (X @ W.T + b >= 0).float()", "return p[:, 0]")),
        (
            "collapsed_to_one_number",
            vote(
                "for x in X:",
                "    r = int((W @ x + b >= 0).sum() >= len(W) / 2)",
                "return torch.tensor(r)",
            ),
        ),
        ("dot_takes_vectors", vote("return torch.dot(X, W) + b")),
        ("reshaped_for_transposed", ("W.T", "W.reshape(W.shape[1], -1)")),
    ],
}
