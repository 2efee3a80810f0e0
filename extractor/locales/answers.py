"""How pages write yes and no."""

_YES = "yes y true 1 ✓ ✔ ✅ ja oui sí si sì sim tak ano igen kyllä da да так evet ναι はい あり 是 예"
_NO = "no n false 0 ✗ ✘ ❌ nein non não nee nej nei nie ne nem ei nu нет ні hayır όχι いいえ なし 否 아니요"

YES, NO = frozenset(_YES.split()), frozenset(_NO.split())
