from tests.support.capped import oversized, refusal


def test_a_vocabulary_past_its_limits_is_refused_in_little_memory(tmp_path, clip):
    many = tmp_path / "many.txt"
    many.write_text("\n".join(f"term{number}" for number in range(400_000)))

    assert "10,000" in refusal("transcribe", clip.path, "--vocabulary", many)
    assert "5 MB" in refusal("transcribe", clip.path, "--vocabulary", oversized(tmp_path / "big.txt", 4000))
