package web

import "golang.org/x/sys/windows/registry"

func systemProxy() (servers, exceptions string) {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Internet Settings`, registry.QUERY_VALUE)
	if err != nil {
		return "", ""
	}
	defer key.Close()
	if enabled, _, _ := key.GetIntegerValue("ProxyEnable"); enabled == 0 {
		return "", ""
	}
	servers, _, _ = key.GetStringValue("ProxyServer")
	exceptions, _, _ = key.GetStringValue("ProxyOverride")
	return servers, exceptions
}
