// Package testmega makes the link that Mega would give a file. It follows the format step by
// step, and shares no code with package mega. Its links lead nowhere, and are never to be opened.
package testmega

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"slices"
)

// Link returns a link to data. Each upload, told apart by its name, has another key.
func Link(upload string, data []byte) string {
	random := sha256.Sum256([]byte(upload))
	secret, nonce, id := random[:16], random[16:24], random[24:30]
	block, _ := aes.NewCipher(secret) // the size is right
	lastBlock := func(iv, plain []byte) []byte {
		padded := slices.Concat(plain, make([]byte, -len(plain)&15))
		cipher.NewCBCEncrypter(block, iv).CryptBlocks(padded, padded)
		return slices.Concat(iv, padded[max(0, len(padded)-16):])[min(len(padded), 16):]
	}
	var macs []byte
	for n := 1; len(data) > 0; n++ {
		size := min(min(n, 8)*128<<10, len(data))
		macs = append(macs, lastBlock(slices.Concat(nonce, nonce), data[:size])...)
		data = data[size:]
	}
	mac := lastBlock(make([]byte, 16), macs)
	key := make([]byte, 32)
	copy(key[16:], nonce)
	subtle.XORBytes(key[24:], mac[:4], mac[4:8])
	subtle.XORBytes(key[28:], mac[8:12], mac[12:])
	subtle.XORBytes(key[:16], secret, key[16:])
	return "https://mega.nz/file/" + base64.RawURLEncoding.EncodeToString(id) + "#" + base64.RawURLEncoding.EncodeToString(key)
}
