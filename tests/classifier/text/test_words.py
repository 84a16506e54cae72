from hypothesis import given
from hypothesis import strategies as st

from classifier.text.words import han_pairs, parts, sentences, short_stem, stem, stems, tokens, words

TEXTS = st.text(st.sampled_from("abeings AB_.-:1 \n!?。？显存不足é"))


def test_a_name_is_one_token_several_words_and_more_parts():
    text = "tf.nn.maxPool_2d in 2.4.1, 显存"
    assert tokens(text) == ["tf.nn.maxPool_2d", "in", "2.4.1", "显", "存"]
    assert words(text) == ["tf", "nn", "maxpool_2d", "in", "2.4.1", "显", "存"]
    assert parts("tf.nn.maxPool_2d") == ["tf", "nn", "max", "pool", "2", "d"]


def test_the_forms_of_a_word_share_a_stem():
    assert {stem(word) for word in ("quantize", "quantized", "quantizing", "quantization")} == {"quantiz"}
    assert [stem(word) for word in ("loss", "red", "bus")] == ["loss", "red", "bus"]
    assert stems("loadWeights") == stems("load_weight") == ["load", "weight"]


def test_a_short_stem_also_joins_doubled_letters_and_second_endings():
    assert {short_stem(word) for word in ("set", "sets", "setting", "settings")} == {"set"}
    assert short_stem("locally") == short_stem("local")


def test_a_list_number_and_an_abbreviation_are_no_sure_end_of_a_sentence():
    assert sentences("1. Set it, e.g. to 2.4. Done. Thanks", only_sure=True) == [
        "1. Set it, e.g. to 2.4. Done.",
        "Thanks",
    ]


def test_chinese_is_paired_within_a_run_only():
    assert han_pairs("显存不足 oom 了") == ["显存", "存不", "不足"]


def test_a_sentence_ends_at_its_mark_and_not_within_a_version():
    assert sentences("Use 2.4.1. Why?\nIt is\nfixed！好的。") == [
        "Use 2.4.1.",
        "Why?",
        "It is\nfixed！",
        "好的。",
    ]


@given(TEXTS)
def test_sentences_lose_nothing_but_spaces(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(TEXTS)
def test_words_keep_every_letter_and_digit_in_order(text):
    assert [*filter(str.isalnum, "".join(words(text)))] == [*filter(str.isalnum, text.lower())]
