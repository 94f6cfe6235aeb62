//! The default models, pinned to a commit and to a hash of every file.

#[derive(PartialEq)]
pub struct Pinned {
    pub repo: &'static str,
    pub commit: &'static str,
    /// Name and SHA-256.
    pub files: &'static [(&'static str, &'static str)],
    pub bytes: u64,
}

const SMOL_TOKENIZER: (&str, &str) =
    ("tokenizer.json", "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c");
const SMOL_TEMPLATE: (&str, &str) =
    ("tokenizer_config.json", "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df");

pub const CHAT_3B: Pinned = Pinned {
    repo: "HuggingFaceTB/SmolLM3-3B",
    commit: "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    files: &[
        ("config.json", "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1"),
        ("tokenizer.json", "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005"),
        ("tokenizer_config.json", "59a64b39f05ee0acf7479bbccf99a44d9e481c1a4a494eb03838ae3c35eb29be"),
        ("chat_template.jinja", "a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39"),
        ("model.safetensors.index.json", "e3a7254c086c4a78f95ad5864f435d165ffed1ed8998326ce5107b4423c15b76"),
        ("model-00001-of-00002.safetensors", "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd"),
        ("model-00002-of-00002.safetensors", "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43"),
    ],
    bytes: 6_167_528_600,
};

pub const CHAT_1_7B: Pinned = Pinned {
    repo: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    commit: "31b70e2e869a7173562077fd711b654946d38674",
    files: &[
        ("config.json", "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"),
        SMOL_TOKENIZER,
        SMOL_TEMPLATE,
        ("model.safetensors", "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"),
    ],
    bytes: 3_424_887_180,
};

pub const CHAT_360M: Pinned = Pinned {
    repo: "HuggingFaceTB/SmolLM2-360M-Instruct",
    commit: "a10cc1512eabd3dde888204e902eca88bddb4951",
    files: &[
        ("config.json", "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"),
        SMOL_TOKENIZER,
        SMOL_TEMPLATE,
        ("model.safetensors", "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"),
    ],
    bytes: 725_784_078,
};

pub const CHAT_135M: Pinned = Pinned {
    repo: "HuggingFaceTB/SmolLM2-135M-Instruct",
    commit: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    files: &[
        ("config.json", "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
        SMOL_TOKENIZER,
        SMOL_TEMPLATE,
        ("model.safetensors", "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
    ],
    bytes: 271_169_733,
};

pub const ENCODER: Pinned = Pinned {
    repo: "sentence-transformers/all-MiniLM-L6-v2",
    commit: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: &[
        ("config.json", "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
        ("tokenizer.json", "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
        ("model.safetensors", "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
    ],
    bytes: 91_335_235,
};

pub const RERANKER: Pinned = Pinned {
    repo: "cross-encoder/ms-marco-MiniLM-L6-v2",
    commit: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    files: &[
        ("config.json", "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
        ("tokenizer.json", "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
        ("model.safetensors", "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
    ],
    bytes: 91_582_788,
};

pub const MULTILINGUAL_ENCODER: Pinned = Pinned {
    repo: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    commit: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: &[
        ("config.json", "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
        ("tokenizer.json", "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        ("model.safetensors", "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
    ],
    bytes: 479_723_763,
};

pub const ENTAILMENT: Pinned = Pinned {
    repo: "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    commit: "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    files: &[
        ("config.json", "7f9d420b616691c5b575bab8839719aefbddc656d8e1316519414b097ce43e3d"),
        ("tokenizer.json", "7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a"),
        ("model.safetensors", "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b"),
    ],
    bytes: 878_832_551,
};

pub const LIGHT_ENTAILMENT: Pinned = Pinned {
    repo: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    commit: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    files: &[
        ("config.json", "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57"),
        ("tokenizer.json", "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"),
        ("model.safetensors", "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707"),
    ],
    bytes: 377_535_382,
};

pub const MULTILINGUAL_ENTAILMENT: Pinned = Pinned {
    repo: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    commit: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    files: &[
        ("config.json", "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b"),
        ("tokenizer.json", "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a"),
        ("model.safetensors", "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541"),
    ],
    bytes: 573_969_290,
};

const ALL: [&Pinned; 10] = [
    &CHAT_3B,
    &CHAT_1_7B,
    &CHAT_360M,
    &CHAT_135M,
    &ENCODER,
    &RERANKER,
    &MULTILINGUAL_ENCODER,
    &ENTAILMENT,
    &LIGHT_ENTAILMENT,
    &MULTILINGUAL_ENTAILMENT,
];

/// A pinned model, by its repository or by a chat model's size, such as `360m`.
pub fn find(name: &str) -> Option<&'static Pinned> {
    match name.to_ascii_lowercase().as_str() {
        "3b" => Some(&CHAT_3B),
        "1.7b" => Some(&CHAT_1_7B),
        "360m" => Some(&CHAT_360M),
        "135m" => Some(&CHAT_135M),
        _ => ALL.into_iter().find(|model| model.repo.eq_ignore_ascii_case(name)),
    }
}

/// Whether it is one of those for a machine that is short of memory or speed.
pub fn is_small_chat_model(name: &str) -> bool {
    find(name).is_some_and(|model| [&CHAT_360M, &CHAT_135M].contains(&model))
}

/// A model's name without its owner or folder.
pub fn short_name(name: &str) -> &str {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let full_name = find(name).map_or(name, |model| model.repo);
    let full_name = full_name.trim_end_matches(SEPARATORS);
    full_name.rsplit(SEPARATORS).next().unwrap_or(full_name)
}
