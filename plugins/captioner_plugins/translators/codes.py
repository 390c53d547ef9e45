"""The language codes that multilingual models use in place of Captioner's."""

_FLORES = """
    af:afr_Latn sq:als_Latn am:amh_Ethi ar:arb_Arab hy:hye_Armn as:asm_Beng az:azj_Latn ba:bak_Cyrl eu:eus_Latn
    be:bel_Cyrl bn:ben_Beng bs:bos_Latn bg:bul_Cyrl my:mya_Mymr yue:yue_Hant ca:cat_Latn zh:zho_Hans hr:hrv_Latn
    cs:ces_Latn da:dan_Latn nl:nld_Latn en:eng_Latn et:est_Latn fo:fao_Latn fi:fin_Latn fr:fra_Latn gl:glg_Latn
    ka:kat_Geor de:deu_Latn el:ell_Grek gu:guj_Gujr ht:hat_Latn ha:hau_Latn he:heb_Hebr hi:hin_Deva hu:hun_Latn
    is:isl_Latn id:ind_Latn it:ita_Latn ja:jpn_Jpan jv:jav_Latn kn:kan_Knda kk:kaz_Cyrl km:khm_Khmr ko:kor_Hang
    lo:lao_Laoo lv:lvs_Latn ln:lin_Latn lt:lit_Latn lb:ltz_Latn mk:mkd_Cyrl mg:plt_Latn ms:zsm_Latn ml:mal_Mlym
    mt:mlt_Latn mi:mri_Latn mr:mar_Deva mn:khk_Cyrl ne:npi_Deva no:nob_Latn nn:nno_Latn oc:oci_Latn or:ory_Orya
    ps:pbt_Arab fa:pes_Arab pl:pol_Latn pt:por_Latn pa:pan_Guru ro:ron_Latn ru:rus_Cyrl sa:san_Deva sr:srp_Cyrl
    sn:sna_Latn sd:snd_Arab si:sin_Sinh sk:slk_Latn sl:slv_Latn so:som_Latn es:spa_Latn su:sun_Latn sw:swh_Latn
    sv:swe_Latn tl:tgl_Latn tg:tgk_Cyrl ta:tam_Taml tt:tat_Cyrl te:tel_Telu th:tha_Thai bo:bod_Tibt tr:tur_Latn
    tk:tuk_Latn uk:ukr_Cyrl ur:urd_Arab uz:uzn_Latn vi:vie_Latn cy:cym_Latn yi:ydd_Hebr yo:yor_Latn
"""
FLORES = {code: flores for code, _, flores in (pair.partition(":") for pair in _FLORES.split())}


def three_letters(language: str) -> str:
    return FLORES.get(language, language).partition("_")[0]


def seamless_code(language: str) -> str:
    return "cmn" if language == "zh" else three_letters(language)
