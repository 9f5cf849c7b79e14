from django.urls import path

from apps.accounts import pages, views

urlpatterns = [
    path("api/session", views.SessionView.as_view()),
    path("sign-in/link", pages.sign_in_link),
    path("sign-in/oidc", pages.provider_begin, name="oidc"),
    path("sign-in/oidc/callback", pages.provider_callback, name="oidc_callback"),
    # This stands before the admin's own route of that address.
    path("admin/login/", pages.admin_sign_in),
]
